"""Reading files into documents, and a text to check into sentences."""
