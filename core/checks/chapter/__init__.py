"""The rules beyond siting: peak discharge, solids, infiltration volume, fueling, and what the plan must contain."""
