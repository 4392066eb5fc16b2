"""Each row of a grid is a header, a record, a further line of one, a heading, a total or an aside."""
