"""Each column of a grid is kept, dropped, cut or joined, and its blanks are filled or left."""
