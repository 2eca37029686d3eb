-- Each MCP tool as the operator accepted it, and as its server last described it.
CREATE TABLE pins (
    tool TEXT PRIMARY KEY,
    server TEXT NOT NULL,
    accepted TEXT,
    seen TEXT NOT NULL
) STRICT;
