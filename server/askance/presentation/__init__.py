"""A claim's card and its wording, which the terminal, the app, the browser and the reports draw."""
