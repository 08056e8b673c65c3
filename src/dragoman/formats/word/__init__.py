"""Word files (.docx), in transitional and strict Office Open XML."""
