CREATE TEMP TABLE site_pages AS
SELECT site, doc_id, url, title, page_owners.kind, person_id, coalesce(has_missed_works, false) AS has_missed_works,
       coalesce(unread_scripts, []) AS unread_scripts, coalesce(n_works, 0) AS n_works, coalesce(n_mentions, 0) AS n_names
FROM page_owners JOIN page_names USING (doc_id) LEFT JOIN page_claims USING (doc_id) LEFT JOIN extractions USING (doc_id)
LEFT JOIN (SELECT doc_id, count(DISTINCT work_id) AS n_works FROM listings GROUP BY doc_id) USING (doc_id);

CREATE TEMP TABLE site_works AS SELECT DISTINCT site, work_id, year FROM listings JOIN site_pages USING (doc_id);

CREATE TEMP TABLE site_rows AS
WITH fronts AS (
    SELECT site, count(*) AS n_pages, bool_or(has_missed_works) AS has_missed_works,
           bool_or(len(unread_scripts) > 0) AS has_unread_scripts,
           unnest(arg_min({url: url, kind: kind, person_id: person_id},
                          (person_id IS NULL, len(regexp_replace(url, 'index\.\w+$', '')), url)))
    FROM site_pages GROUP BY site
), counted AS (
    SELECT site, count(*) AS n_works, count(*) - count(year) AS n_undated, count(own.work_id) AS n_own
    FROM site_works JOIN fronts USING (site)
    LEFT JOIN (SELECT DISTINCT work_id, person_id FROM authorships) AS own USING (work_id, person_id)
    GROUP BY site
)
SELECT site, url, kind, person_id AS owner, affiliations[1] AS institution, fronts.n_pages,
       coalesce(counted.n_works, 0) AS n_works, coalesce(n_undated, 0) AS n_undated,
       [flag FOR flag IN [
           if(person_id IS NULL AND kind <> 'directory', 'no_owner', NULL),
           if(has_missed_works, 'missed_works', NULL),
           if(person_id IS NOT NULL AND kind = 'personal' AND counted.n_works >= 3 AND 2 * n_own < counted.n_works, 'not_the_author', NULL),
           if(n_undated >= 3 AND 4 * n_undated >= counted.n_works, 'few_years', NULL),
           if(person_id IS NOT NULL AND affiliations[1] IS NULL, 'no_institution', NULL),
           if(has_unread_scripts, 'unread_script', NULL)
       ] IF flag IS NOT NULL] AS flags
FROM fronts LEFT JOIN counted USING (site) LEFT JOIN people USING (person_id);

CREATE TEMP TABLE chosen_sites AS
SELECT *, row_number() OVER (ORDER BY
    flags && ['no_owner', 'missed_works', 'not_the_author'] DESC, flags && ['few_years', 'unread_script'] DESC, len(flags) DESC, n_works DESC, site
) - 1 AS number FROM site_rows
QUALIFY number < getvariable('max_sites');

CREATE TEMP VIEW sites_list AS FROM chosen_sites ORDER BY number;

CREATE TEMP VIEW site_records AS
WITH paged AS (
    SELECT site, min_by(
        {url: url, title: title, n_names: n_names, n_works: n_works, has_missed_works: has_missed_works, unread_scripts: unread_scripts},
        (NOT has_missed_works, -n_works, len(url), url), getvariable('max_pages_of_a_site')
    ) AS pages
    FROM site_pages GROUP BY site
), listed AS (
    SELECT site, list(number ORDER BY number) AS works FROM site_works JOIN chosen_works USING (work_id) GROUP BY site
)
SELECT pages, coalesce(works, []) AS works
FROM chosen_sites JOIN paged USING (site) LEFT JOIN listed USING (site) ORDER BY number;
