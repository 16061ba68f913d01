"""The command `fleet`: many servers, ranked by risk."""
