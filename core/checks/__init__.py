"""One module per rule. A check holds no figure and no citation: those come from the rule set."""
