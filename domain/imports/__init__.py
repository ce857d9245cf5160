"""Lists of profiles that people bring, and the runs that work them off."""
