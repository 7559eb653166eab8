"""outlook: the chance that a bill leaves committee, comes to the floor, passes its chamber and is enacted."""
