"""What touches the reader's desktop."""
