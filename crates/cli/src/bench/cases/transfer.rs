use gpumat::{HostMemory, Result};

use super::{Cases, FULL_HD};

pub fn add(cases: &mut Cases) {
    let size = cases.size(FULL_HD);
    let bytes = 3 * size.area();
    cases.add("upload_pageable", size, "u8c3", bytes, move |bench| {
        let (stream, color) = (bench.stream, bench.content.color(size)?);
        bench.time(
            || Ok((stream.download(&color)?, stream.copy(&color)?)),
            |(host, device)| stream.upload_into(host, device),
        )
    });
    cases.add("download_pageable", size, "u8c3", bytes, move |bench| {
        let (stream, color) = (bench.stream, bench.content.color(size)?);
        bench.time(
            || Ok((stream.download(&color)?, stream.copy(&color)?)),
            |(host, device)| stream.download_into(device, host),
        )
    });
    for (name, uploads) in [("upload_pinned", true), ("download_pinned", false)] {
        cases.add(name, size, "u8c3", bytes, move |bench| {
            let (stream, color) = (bench.stream, bench.content.color(size)?);
            let new_set = || -> Result<_> {
                Ok((
                    stream.device().pinned::<[u8; 3]>(size, HostMemory::PageLocked)?,
                    stream.copy(&color)?,
                ))
            };
            bench.time(new_set, |(host, device)| match uploads {
                true => stream.upload_into(host, device),
                false => stream.download_into(device, host),
            })
        });
    }
}
