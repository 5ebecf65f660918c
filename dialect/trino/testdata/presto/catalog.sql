-- schemas
SHOW SCHEMAS;

-- columns of orders
SHOW COLUMNS FROM orders;

-- columns of sales.orders
SHOW COLUMNS FROM sales.orders;

-- comment of orders
--   unsupported

-- comment of sales.orders
--   unsupported

-- keys of orders
--   unsupported

-- keys of sales.orders
--   unsupported
