CREATE TEMP VIEW work_records AS
WITH bylines AS (
    SELECT work_id,
           min_by(person_id, (coalesce(position, 0), person_id), 50) FILTER (role = 'author') AS authors,
           min_by(person_id, (coalesce(position, 0), person_id), 10) FILTER (role = 'editor') AS editors
    FROM authorships SEMI JOIN chosen_works USING (work_id) GROUP BY work_id
), quotes AS (
    SELECT work_id, url, left(text[start_char + 1 : end_char], 500) AS words
    FROM pages JOIN (SELECT work_id, unnest(citations[1]) FROM chosen_works) USING (doc_id)
)
SELECT work_id AS id, title, year, venue, kind, doi, arxiv_id, coalesce(authors, []) AS authors,
       coalesce(editors, []) AS editors, n_authors, authors_truncated, len(citations) AS n_citations, url, words,
       round(confidence, 2) AS confidence, is_doubtful(confidence) AS is_doubtful
FROM chosen_works LEFT JOIN bylines USING (work_id) LEFT JOIN quotes USING (work_id)
ORDER BY number;
