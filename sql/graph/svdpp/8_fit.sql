-- The root mean square error on the ratings, in the user's units.
-- Reads: errors (error)
-- Produces: training_rmse
-- Version: 1
SELECT sqrt(avg(error * error)) * {{ spread }} AS training_rmse
FROM {{ errors }} AS errors
