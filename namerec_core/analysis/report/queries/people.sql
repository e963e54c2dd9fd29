CREATE TEMP VIEW people_list AS
SELECT person_id AS id, display_name AS name, [one FOR one IN variants IF one <> display_name][:20] AS variants,
       affiliations[1] AS institution, homepage_url AS homepage, orcid, coalesce(external_ids, []) AS external_ids,
       n_works, n_pages, n_mentions, round(confidence, 2) AS confidence, is_doubtful(confidence) AS is_doubtful
FROM chosen_people
LEFT JOIN (SELECT person_id, list(external_id ORDER BY external_id) AS external_ids FROM person_links GROUP BY ALL) USING (person_id)
ORDER BY number;

-- A row of positions, degrees or advising, once for each person on whose page it stands.
CREATE TEMP TABLE career_rows AS
SELECT *, row_number() OVER () AS row_id FROM (
    SELECT person_id, 'position' AS kind, role, title, organisation, current, fact_ids, confidence FROM positions
    UNION ALL BY NAME
    SELECT person_id, 'degree' AS kind, degree AS role, organisation, year, fact_ids, confidence FROM degrees
    UNION ALL BY NAME
    SELECT student_id AS person_id, 'adviser' AS kind, adviser_id AS other, fact_ids, confidence FROM advising
    UNION ALL BY NAME
    SELECT adviser_id AS person_id, 'student' AS kind, student_id AS other, fact_ids, confidence FROM advising
) SEMI JOIN full_people USING (person_id);

CREATE TEMP TABLE career_sources AS
SELECT row_id, fact_id, doc_id, start_char, end_char,
       row_number() OVER (PARTITION BY row_id ORDER BY confidence DESC, fact_id) AS place
FROM (SELECT row_id, unnest(fact_ids) AS fact_id FROM career_rows) JOIN career_facts USING (fact_id)
QUALIFY place <= 3;

CREATE TEMP VIEW careers AS
WITH quotes AS (
    SELECT row_id, list({
        url: url,
        before: text[greatest(start_char - 60, 0) + 1 : start_char],
        words: coalesce(left(text[start_char + 1 : end_char], 400), left(title, 200)),
        after: text[end_char + 1 : end_char + 60]
    } ORDER BY place) AS quotes
    FROM pages JOIN career_sources USING (doc_id) GROUP BY row_id
)
SELECT person_id, list({
    kind: kind, role: role, title: title, organisation: organisation, current: current, year: year, other: other,
    fact_ids: fact_ids, confidence: round(confidence, 2), quotes: coalesce(quotes, [])
} ORDER BY current DESC, year DESC NULLS LAST, confidence DESC, fact_ids) AS career
FROM career_rows LEFT JOIN quotes USING (row_id) GROUP BY person_id;

-- The first mention of each spelling on each page, the least sure first; then the second ones, and so on.
CREATE TEMP VIEW joins AS
WITH turns AS (
    SELECT person_id, mention_id, url, text, context, reason, left(evidence, 200) AS evidence, score,
           row_number() OVER (alike ORDER BY start_char) AS turn, count(*) OVER alike AS n_alike
    FROM mentions JOIN (FROM person_mentions SEMI JOIN full_people USING (person_id)) USING (mention_id)
    WINDOW alike AS (PARTITION BY person_id, url, text)
)
SELECT person_id, min_by(
    {id: mention_id, url: url, text: text, context: context, reason: reason, evidence: evidence, score: round(score, 2), n_alike: n_alike},
    (turn, coalesce(score, 1), url, text), getvariable('max_mentions_of_a_person')
) AS mentions
FROM turns GROUP BY person_id;

CREATE TEMP VIEW coauthors AS
WITH pairs AS (
    SELECT unnest([person_a, person_b]) AS person_id, unnest([person_b, person_a]) AS id, n_works, weight FROM collaborations
)
SELECT person_id, count(*) AS n_coauthors, min_by({id: id, n_works: n_works}, (-weight, -n_works, id), 24) AS coauthors
FROM pairs SEMI JOIN full_people USING (person_id) GROUP BY person_id;

CREATE TEMP VIEW person_records AS
WITH identifiers AS (
    SELECT person_id, list(DISTINCT {scheme: scheme, value: value}).list_sort() AS identifiers FROM person_identifiers GROUP BY person_id
), written AS (
    SELECT person_id, list(DISTINCT number).list_sort() AS works FROM authorships JOIN chosen_works USING (work_id) GROUP BY person_id
)
SELECT affiliations, sites, minute_of(first_seen) AS first_seen, coalesce(identifiers, []) AS identifiers,
       coalesce(career, []) AS career, coalesce(works, []) AS works, coalesce(mentions, []) AS mentions,
       coalesce(coauthors, []) AS coauthors, coalesce(n_coauthors, 0) AS n_coauthors
FROM full_people
LEFT JOIN identifiers USING (person_id) LEFT JOIN careers USING (person_id) LEFT JOIN written USING (person_id)
LEFT JOIN joins USING (person_id) LEFT JOIN coauthors USING (person_id)
ORDER BY number;
