CREATE TEMP TABLE counts AS
FROM (SELECT count(*) AS pages FROM page_names),
     (SELECT count(*) AS names FROM mentions),
     (SELECT count(*) AS people, count(*) FILTER (is_doubtful(confidence)) AS doubtful_people FROM people),
     (SELECT count(*) AS full_pages FROM full_people),
     (SELECT count(*) AS works, count(*) - count(year) AS undated_works, count(*) FILTER (is_doubtful(confidence)) AS doubtful_works FROM works),
     (SELECT count(*) AS chosen_works FROM chosen_works),
     (SELECT count(*) AS collaborations FROM collaborations),
     (SELECT count(*) AS sites FROM site_rows),
     (SELECT histogram(flag) AS site_flags FROM (SELECT unnest(flags) AS flag FROM site_rows)),
     (SELECT count(*) AS duplicates FROM possible_duplicates),
     (SELECT count(*) AS links, count(person_id) AS sure_links, count(*) FILTER (person_id IS NULL AND len(candidates) > 0) AS unsure_links FROM person_links),
     (SELECT count(*) AS rejects FROM rejects),
     (SELECT count(*) AS skipped, count(*) FILTER (kind = 'PDF') AS skipped_pdfs FROM skipped),
     (SELECT count(*) AS extractions FROM extractions),
     (SELECT count(*) AS changes, minute_of(max(changed_at)) AS changed_at, min(run_id) AS changed_by FROM last_changes),
     (SELECT min(run_id) AS first_run,
             arg_max(run_id, started_at) FILTER (stage = 'graph' AND status = 'succeeded') AS last_graph_run FROM runs);

CREATE TEMP VIEW left_out AS
SELECT parts.* FROM counts, (VALUES
    ('people', (SELECT count(*) FROM chosen_people), people),
    ('full_pages', full_pages, people),
    ('works', chosen_works, works),
    ('sites', (SELECT count(*) FROM chosen_sites), sites),
    ('duplicates', (SELECT count(*) FROM chosen_duplicates), duplicates),
    ('links', (SELECT count(*) FROM chosen_links), links),
    ('changes', (SELECT count(*) FROM changes_list), changes),
    ('inputs', (SELECT count(*) FROM inputs_list), rejects + skipped)
) AS parts(part, shown, total)
WHERE shown < total ORDER BY part;

CREATE TEMP VIEW latest_runs AS
SELECT minute_of(started_at) AS started, round(epoch(finished_at - started_at))::BIGINT AS seconds, stage, status, model,
       pages_seen, pages_processed, pages_unchanged, pages_rejected, pages_fallback
FROM runs ORDER BY started_at DESC LIMIT 30;

CREATE TEMP VIEW change_counts AS SELECT subject, change, count(*) AS n FROM last_changes GROUP BY ALL ORDER BY ALL;

CREATE TEMP VIEW fallbacks AS
SELECT fallback_reason AS reason, count(*) AS n FROM extractions WHERE status = 'fallback' GROUP BY ALL ORDER BY n DESC, reason;

CREATE TEMP VIEW top_people AS
SELECT person_id AS id, display_name AS name, n_works AS n FROM people
WHERE n_works > 0 ORDER BY n_works DESC, n_mentions DESC, display_name LIMIT 8;

CREATE TEMP VIEW top_institutions AS
SELECT affiliations[1] AS name, count(*) AS n FROM people WHERE len(affiliations) > 0 GROUP BY ALL ORDER BY n DESC, name LIMIT 8;

CREATE TEMP VIEW strongest_edges AS
SELECT person_a, person_b, a.display_name AS name_a, b.display_name AS name_b, edges.weight
FROM (SELECT person_a, person_b, weight FROM collaborations ORDER BY weight DESC, person_a, person_b LIMIT 3000) AS edges
JOIN people AS a ON a.person_id = person_a JOIN people AS b ON b.person_id = person_b
ORDER BY person_a, person_b;
