"""Pure functions from similarity matrices to memberships."""
