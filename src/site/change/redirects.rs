//! Keeping a moved post's old address working: by the generator's own key, or else by a page that sends readers on.

use super::plan::Plan;
use crate::site::content::addresses;
use crate::site::content::layout::SectionFolder;
use crate::site::content::site::Site;
use crate::site::ids::BlobId;
use crate::site::problem::Problem;
use crate::site::text::front_matter::FrontMatter;
use crate::site::text::percent;

/// Both addresses are below the site's base. Returns whether the old one will work.
pub fn add(
    site: &Site,
    plan: &mut Plan,
    folder: &SectionFolder,
    front: &mut FrontMatter,
    [old, new]: [&str; 2],
) -> Result<bool, Problem> {
    let layout = &site.layout;
    let in_the_way = addresses::served_file(layout, new);
    let earlier = pages_leading_to(site, old);
    if site.tree.has(&in_the_way) && !earlier.contains(&in_the_way) {
        return Err(Problem::NameTaken(in_the_way));
    }
    // Each leads straight to the post, so that it is known by its content at the next move too.
    for path in earlier {
        if path == in_the_way {
            plan.remove(&path);
        } else {
            plan.add(&path, page_leading_to(site, new));
        }
    }
    if let Some(key) = layout
        .generator
        .redirect_key(&folder.rules, &site.setting_files)
    {
        front.edit_list(key, &[new.to_owned()], &[old.to_owned()]);
        return Ok(true);
    }
    let path = addresses::served_file(layout, old);
    // The sites of several languages would all serve the one file.
    if folder.rules.own_site.is_some() || site.tree.has(&path) {
        return Ok(false);
    }
    plan.add(&path, page_leading_to(site, new));
    Ok(true)
}

/// Those that the bot wrote for this address, and nobody has changed.
pub fn pages_leading_to(site: &Site, route: &str) -> Vec<String> {
    let id = BlobId::of(page_leading_to(site, route));
    let files = site.tree.files().filter(|(_, file)| file.id == id);
    files.map(|(path, _)| path.to_owned()).collect()
}

fn page_leading_to(site: &Site, route: &str) -> String {
    let address = format!("{}{}", site.layout.base, percent::encode(route));
    let address = html_escape::encode_double_quoted_attribute(&address);
    format!(
        "<!doctype html><meta charset=\"utf-8\"><link rel=\"canonical\" href=\"{address}\">\
         <meta http-equiv=\"refresh\" content=\"0; url={address}\">\n"
    )
}
