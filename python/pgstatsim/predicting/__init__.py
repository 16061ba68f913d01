"""What statistics cost in one scenario."""
