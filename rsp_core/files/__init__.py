"""Writing and opening results files."""
