-- The dimensions up to `homology`.
-- Produces: dim
-- Version: 1
SELECT CAST(dim AS INT) AS dim
FROM range({{ homology }} + 1) AS dims (dim)
