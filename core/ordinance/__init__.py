"""What a rule set holds."""
