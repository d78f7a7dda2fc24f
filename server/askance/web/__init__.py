"""The local server: who gets in, the socket, and the local page."""
