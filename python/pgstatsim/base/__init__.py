"""What every layer may use: checks of arguments, signals, and the names of settings."""
