"""Plain text: reading it from files, and finding its sentences, words and quantities."""
