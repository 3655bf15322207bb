"""Things that can be measured, behind one interface."""
