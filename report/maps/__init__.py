"""Maps of a review: what is drawn, the small map of the report and the letter, and the sheets of the PDF."""
