"""Instagram profiles, their daily metrics, and the rules for changing them."""
