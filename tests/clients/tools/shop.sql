CREATE SCHEMA archive;
CREATE TYPE mood AS ENUM ('calm', 'it''s busy');
CREATE TYPE archive.pair AS (low integer, high text);
CREATE SEQUENCE tickets START 100 INCREMENT 5;
CREATE FUNCTION with_tax(price numeric, rate numeric DEFAULT 0.2) RETURNS numeric LANGUAGE sql IMMUTABLE STRICT
    AS 'SELECT price * (1 + rate)';
CREATE TABLE customers (
    id serial PRIMARY KEY,
    email varchar(80) NOT NULL UNIQUE,
    "Full Name" text COLLATE "C",
    obsolete integer,
    status varchar(10) DEFAULT 'new' CHECK (status IN ('new', 'old')),
    feeling mood DEFAULT 'calm',
    tags text[] DEFAULT '{}',
    joined timestamptz(3) DEFAULT CURRENT_TIMESTAMP
);
ALTER TABLE customers DROP COLUMN obsolete;
CREATE TABLE orders (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    customer integer NOT NULL REFERENCES customers ON DELETE CASCADE,
    ticket integer DEFAULT nextval('tickets'),
    price numeric(9, 2) DEFAULT 0 CHECK (price >= 0 AND price < 1000000),
    quantity smallint DEFAULT -1,
    total numeric GENERATED ALWAYS AS (price * quantity) STORED,
    CONSTRAINT sane CHECK (quantity <> 0 OR NOT (price + 1) * 2 > 3.5)
);
CREATE INDEX orders_by_price ON orders (customer, price DESC NULLS LAST) INCLUDE (ticket) WHERE quantity > 0;
CREATE UNIQUE INDEX customers_by_email ON customers (lower(email), (id + 1));
CREATE TABLE archive.notes (body text, day date DEFAULT '2024-03-05', span archive.pair);
CREATE VIEW spending (who, spent) AS
    WITH paid AS (SELECT * FROM orders) SELECT email, sum(with_tax(total)) FROM customers JOIN paid ON customer = customers.id
    WHERE feeling <> 'it''s busy'::mood GROUP BY 1;
CREATE MATERIALIZED VIEW order_count AS SELECT count(*) AS n FROM orders;
COMMENT ON TABLE customers IS 'Who buys';
COMMENT ON COLUMN customers.email IS 'Where to write';
GRANT SELECT ON customers TO PUBLIC;
INSERT INTO customers (email, "Full Name", joined) VALUES ('a@example.org', E'Tab\tName', '2024-01-01 10:00+00');
INSERT INTO orders (customer, price, quantity) VALUES (1, 9.5, 2), (1, 1, 3);
CREATE DOMAIN archive.floor AS smallint DEFAULT 1 NOT NULL CONSTRAINT above_ground CHECK (VALUE >= 0);
CREATE DOMAIN archive.label AS varchar(8) CHECK (VALUE <> '');
CREATE TABLE archive.tills (level archive.floor, tags archive.label[], address inet, open tsrange, takings money, place point);
INSERT INTO archive.tills (tags, address, open, takings, place)
    VALUES ('{front}', '10.0.0.7/24', '[2024-01-01 09:00,)', 1250.5, '(1,2)');
CREATE TYPE archive.shift AS RANGE (subtype = time);
ALTER TABLE archive.tills ADD staffed archive.shift_multirange DEFAULT '{[09:00,12:00)}';
