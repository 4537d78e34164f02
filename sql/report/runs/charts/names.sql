-- Where the pages of the owners and projects are. An archive of one run has no page for its project.
-- links: owner_page to owner, project_page to project
select owner, owner as owner_page from owner_summaries
union all by name
select project, case when exists (from int_later_runs) then project end as project_page from project_summaries
