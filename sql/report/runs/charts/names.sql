-- Where the pages of the owners and projects are.
-- links: owner_page to owner, project_page to project
select owner, owner as owner_page from owner_summaries
union all by name
select project, project as project_page from project_summaries
