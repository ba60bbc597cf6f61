-- The current transaction and database. Two runs of this query give the same transaction id only if
-- the connection has a transaction open.
-- Produces: transaction_id, database_name
-- Version: 1
SELECT
    txid_current() AS transaction_id,
    current_database() AS database_name
