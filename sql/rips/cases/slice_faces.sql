-- One slice of the faces, for a 6_raise that would not fit in memory at once. A front face's v1 is
-- the v0 of each back face that it joins, so slices cut on those columns match.
-- Reads: faces (v0, v1, ..., filtration)
-- Produces: the columns of faces
-- Version: 1
SELECT *
FROM {{ faces }} AS faces
WHERE {{ vertex }} % {{ slices }} = {{ slice }}
