"""What surrounds the figure: banner, list of views, status strip and the empty window."""
