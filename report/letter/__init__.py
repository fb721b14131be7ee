"""The letter to the applicant: what it says, and how Word and the PDF set it."""
