"""A team's folder: its log, documents, memory and glossary."""
