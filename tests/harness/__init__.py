"""What the tests through the server share."""
