"""Selection decides which sentences state a fact that can be checked."""
