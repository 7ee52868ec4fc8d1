"""The boards of a run: choosing, leasing, recovering and accounting for them."""
