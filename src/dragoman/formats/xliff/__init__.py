"""XLIFF 1.2 and 2, with the dialects of Trados (SDLXLIFF) and memoQ."""
