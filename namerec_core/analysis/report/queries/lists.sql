CREATE TEMP VIEW duplicates_list AS
SELECT person_a AS a, person_b AS b, round(score, 2) AS score, evidence
FROM chosen_duplicates ORDER BY chosen_duplicates.score DESC, a, b;

CREATE TEMP VIEW links_list AS
SELECT external_id, name, homepage, orcid, affiliation, state, person_id, coalesce(candidates, []) AS candidates,
       round(score, 2) AS score, evidence
FROM chosen_links LEFT JOIN known_people USING (external_id)
ORDER BY state = 'unsure' DESC, state, score, external_id;

CREATE TEMP TABLE last_changes AS FROM changes WHERE run_id = (SELECT arg_max(run_id, changed_at) FROM changes);

CREATE TEMP TABLE changes_list AS
SELECT subject, change, id, other_id, description FROM last_changes
QUALIFY row_number() OVER (PARTITION BY subject, change ORDER BY description, id) <= getvariable('max_of_a_kind')
ORDER BY change = 'came', subject <> 'person', subject, change, description, id;

CREATE TEMP VIEW unread_inputs AS
SELECT 'rejected' AS outcome, reason AS kind, url, source, "offset", detail FROM rejects
UNION ALL SELECT 'skipped', kind, url, source, "offset", content_type FROM skipped;

CREATE TEMP TABLE inputs_list AS
FROM (
    SELECT outcome, kind, count(*) AS n_of_kind, unnest(min_by(
        {url: url, source: source, detail: detail}, (source, coalesce("offset", 0)), getvariable('max_of_a_kind')
    ), recursive := true)
    FROM unread_inputs GROUP BY outcome, kind
) ORDER BY outcome, n_of_kind, kind, source, url;

CREATE TEMP VIEW forms_list AS
SELECT regexp_replace(form, '(Begin|Inside|End)_|_Full', '', 'g') AS label, count(*) AS n, arg_min(text, mention_id) AS example
FROM mentions GROUP BY label ORDER BY n DESC, label LIMIT 10;

CREATE TEMP VIEW confidence_list AS
WITH bands(low, high) AS (VALUES (0.99, 1), (0.9, 0.99), (0.7, 0.9), (0.5, 0.7), (0, 0.5))
SELECT printf('%g to %g', low::DOUBLE, high::DOUBLE) AS label, count(confidence) AS n
FROM bands LEFT JOIN mentions ON low <= confidence AND (confidence < high OR high = 1)
GROUP BY low, high ORDER BY low DESC;

CREATE TEMP VIEW unsure_names_list AS
SELECT text, round(confidence, 2) AS confidence, context, url, person_id
FROM (SELECT mention_id, text, confidence, context, url FROM mentions ORDER BY confidence, mention_id LIMIT 100) AS unsure
LEFT JOIN person_mentions USING (mention_id) ORDER BY unsure.confidence, mention_id;

CREATE TEMP TABLE correction_lines AS
SELECT coalesce(COLUMNS(['relation', 'url_a', 'name_a', 'url_b', 'name_b', 'id_a', 'id_b', 'value']), '') FROM corrections;

CREATE TEMP VIEW retired_ids_in_corrections AS
FROM (SELECT old_id, person_id AS new_id FROM person_redirects UNION ALL SELECT old_id, work_id FROM work_redirects)
WHERE old_id IN (SELECT unnest([id_a, id_b]) FROM correction_lines);
