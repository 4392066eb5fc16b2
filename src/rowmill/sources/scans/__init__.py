"""Scans, photos and screenshots: a picture's words and ruling lines, in the form that a PDF's page has."""
