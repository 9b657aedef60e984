"""One HTTP exchange: connections, limits, cookies and the guard on private addresses."""
