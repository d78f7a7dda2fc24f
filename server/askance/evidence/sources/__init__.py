"""The sources that can be searched, one to a file."""
