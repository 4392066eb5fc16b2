"""Fits what names columns, and finds fields by name in tables and on detail pages."""
