-- What goes into the file, where there is too much. The variables are the fields of `Limits`.
-- `number` is a record's place among those of its kind, by which the browser finds its block.

CREATE TEMP MACRO minute_of(moment) AS strftime(moment, '%Y-%m-%d %H:%M');
CREATE TEMP MACRO is_doubtful(confidence) AS coalesce(confidence < 0.5, false);

CREATE TEMP TABLE page_names AS SELECT doc_id, url, left(title, 200) AS title FROM pages;

CREATE TEMP TABLE listings AS
SELECT work_id, year, unnest(citation) FROM (SELECT work_id, year, unnest(citations) AS citation FROM works);

CREATE TEMP TABLE chosen_duplicates AS
FROM possible_duplicates ORDER BY score DESC, person_a, person_b LIMIT getvariable('max_duplicates');

-- Those that wait for a decision come first.
CREATE TEMP TABLE chosen_links AS
SELECT *, CASE WHEN person_id IS NOT NULL THEN 'linked' WHEN len(candidates) > 0 THEN 'unsure' ELSE 'unmatched' END AS state
FROM person_links ORDER BY state = 'unsure' DESC, state, score, external_id LIMIT getvariable('max_links');

CREATE TEMP TABLE chosen_people AS
WITH in_question AS (
    SELECT unnest([person_a, person_b]) AS person_id FROM chosen_duplicates
    UNION SELECT unnest(candidates) FROM chosen_links WHERE state = 'unsure'
), of_interest AS (
    SELECT person_id FROM page_owners UNION SELECT person_id FROM person_links
)
SELECT people.*, row_number() OVER (
    ORDER BY in_question.person_id IS NULL, of_interest.person_id IS NULL, n_works DESC, n_mentions DESC, person_id
) - 1 AS number
FROM people LEFT JOIN in_question USING (person_id) LEFT JOIN of_interest USING (person_id)
QUALIFY number < greatest(getvariable('max_people'), getvariable('max_full_pages'));

CREATE TEMP TABLE full_people AS FROM chosen_people WHERE number < getvariable('max_full_pages');

-- Everyone's newest work, then everyone's second newest, and so on. The works of one page share a block.
CREATE TEMP TABLE chosen_works AS
WITH turns AS (
    SELECT work_id, row_number() OVER (PARTITION BY person_id ORDER BY year DESC NULLS LAST, work_id) AS turn
    FROM authorships SEMI JOIN full_people USING (person_id) JOIN works USING (work_id)
), chosen AS (
    SELECT works.* FROM works LEFT JOIN (SELECT work_id, min(turn) AS turn FROM turns GROUP BY ALL) USING (work_id)
    ORDER BY turn NULLS LAST, work_id LIMIT 3 * getvariable('max_full_pages')
)
SELECT *, row_number() OVER (ORDER BY citations[1].doc_id, citations[1].start_char, work_id) - 1 AS number FROM chosen;
