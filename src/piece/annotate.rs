//! Writes every key of a piece, each under its help.

use toml_edit::DocumentMut;

use super::Piece;
use super::read::FORMAT;
use super::toml::written;

impl Piece {
    /// A preset with every key of the piece, and then its scenes.
    pub(crate) fn to_annotated_toml(&self) -> String {
        let mut text = format!("version = {FORMAT}\n");
        let mut item = None;
        for key in self.keys().into_iter().filter(|key| !key.section().is_memory()) {
            let (param, list) = (key.param(), key.section().list());
            if let Some(list) = list.filter(|list| item != Some((*list, key.item()))) {
                item = Some((list, key.item()));
                text += &format!("\n[[{list}]]\n");
            }
            let value = written(param, &self.written(key));
            text += &format!("\n# {} ({})\n{} = {value}\n", param.help(), param.range(), param.key);
        }
        let mut scenes = DocumentMut::new();
        self.write_scenes(scenes.as_table_mut());
        format!("{}\n", format!("{text}\n{scenes}").trim_end())
    }
}
