"""Makes tables of a page's regions, grids and embedded data."""
