"""A generator on a server with OpenAI's chat API."""
