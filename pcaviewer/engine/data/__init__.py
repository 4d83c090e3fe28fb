"""Tables, and the rows and variables that are taken from them."""
